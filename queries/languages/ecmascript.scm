; What JavaScript and TypeScript share.

[(function_declaration name: (_) @name)
 (generator_function_declaration name: (_) @name)] @definition.function
(class_declaration name: (_) @name) @definition.class

; CommonJS exports are the module's own names.
(assignment_expression
  left: (member_expression object: (_) @_exports property: (_) @name)
  right: [(arrow_function) (function_expression)]
  (#any-of? @_exports "exports" "module.exports")) @definition.function
(assignment_expression
  left: (_) @_exports
  right: (object [
    (method_definition name: (property_identifier) @name)
    (pair key: (property_identifier) @name value: [(arrow_function) (function_expression)])
  ] @definition.function)
  (#eq? @_exports "module.exports"))
(assignment_expression
  left: (_) @_exports
  right: (function_expression name: (_) @name) @definition.function
  (#eq? @_exports "module.exports"))

(method_definition name: [(property_identifier) (private_property_identifier)] @name) @definition.method
(variable_declarator value: (object
  (pair key: (property_identifier) @name value: [(arrow_function) (function_expression)]) @definition.method))
(export_statement value: (object
  (pair key: (property_identifier) @name value: [(arrow_function) (function_expression)]) @definition.method))
(assignment_expression
  left: (member_expression
    object: (member_expression object: (identifier) @owner property: (_) @_prototype)
    property: (_) @name)
  (#eq? @_prototype "prototype")) @definition.function

(export_statement "default" @name value: [(arrow_function) (function_expression) (generator_function)]) @definition.function
(export_statement "default" @name value: (class)) @definition.class
(export_statement "default" @name value: [(object) (call_expression) (new_expression)]) @definition.constant

(variable_declarator
  name: (identifier) @name
  value: [(arrow_function) (function_expression) (generator_function)]) @definition.function
(variable_declarator name: (identifier) @name value: (class)) @definition.class
(program [(lexical_declaration (variable_declarator name: (identifier) @name) @definition.constant)
          (variable_declaration (variable_declarator name: (identifier) @name) @definition.constant)])
(export_statement declaration: (_ (variable_declarator name: (identifier) @name) @definition.constant))

(import_statement source: (string (string_fragment) @import.module)) @import
(import_statement
  (import_clause [
    (identifier) @import.default
    (namespace_import (identifier) @import.alias)
    (named_imports (import_specifier name: (_) @import.name alias: (_)? @import.alias))])
  source: (string (string_fragment) @import.module)) @import
(export_statement "*" @import.all source: (string (string_fragment) @import.module)) @import
(export_statement
  [(namespace_export (_) @import.alias)
   (export_clause (export_specifier name: (_) @import.name alias: (_)? @import.alias))]
  source: (string (string_fragment) @import.module)) @import
(call_expression
  function: [(identifier) (import)] @_require
  arguments: (arguments . (string (string_fragment) @import.module))
  (#any-of? @_require "require" "import")) @import
(variable_declarator
  name: [
    (identifier) @import.alias
    (object_pattern [
      (shorthand_property_identifier_pattern) @import.name
      (pair_pattern key: (_) @import.name value: (identifier) @import.alias)])]
  value: [
    (call_expression
      function: (identifier) @_require
      arguments: (arguments . (string (string_fragment) @import.module)))
    (await_expression (call_expression
      function: (import) @_require
      arguments: (arguments . (string (string_fragment) @import.module))))]
  (#any-of? @_require "require" "import")) @import

; A name that is exported as another is an import from this file.
(export_statement (export_clause (export_specifier name: (_) @import.name alias: (_) @import.alias)) !source) @import
(export_statement "default" @import.alias [value: (identifier) @import.name declaration: (_ name: (_) @import.name)]) @import
(assignment_expression
  left: (_) @_exports
  right: [(identifier) @import.main (function_expression name: (_) @import.main)]
  (#eq? @_exports "module.exports")) @import

[(call_expression) (new_expression)] @call
(decorator [(identifier) (member_expression)] @callee)
[(identifier) (shorthand_property_identifier) (member_expression)] @mention
[(import_statement) (export_clause)] @label
(export_statement value: (identifier) @label)
((assignment_expression left: (_) @_exports right: [(identifier) @label (object [(shorthand_property_identifier) @label (pair value: (identifier) @label)])])
 (#match? @_exports "^(module\\.)?exports\\b"))

(arrow_function parameter: (_) @local)
(catch_clause parameter: (_) @local)
(for_in_statement left: (_) @local)
(assignment_expression left: (member_expression object: (this) property: (_) @field) right: (_) @value)

[(statement_block) (arrow_function) (function_expression) (generator_function)
 (for_statement) (for_in_statement) (catch_clause)] @block
[(arguments [(function_expression) (object (method_definition))] @detached)
 (return_statement [(function_expression) (object (method_definition))] @detached)]
