; What JavaScript and TypeScript share.

[(function_declaration name: (_) @name)
 (generator_function_declaration name: (_) @name)] @definition.function
(class_declaration name: (_) @name) @definition.class
(method_definition name: [(property_identifier) (private_property_identifier)] @name) @definition.function

(variable_declarator
  name: (identifier) @name
  value: [(arrow_function) (function_expression) (generator_function)]) @definition.function
(variable_declarator name: (identifier) @name value: (class)) @definition.class
(program [(lexical_declaration (variable_declarator name: (identifier) @name) @definition.constant)
          (variable_declaration (variable_declarator name: (identifier) @name) @definition.constant)])
(export_statement (_ (variable_declarator name: (identifier) @name) @definition.constant))

(assignment_expression
  left: (member_expression object: (_) @_exports property: (_) @name)
  right: [(arrow_function) (function_expression)]
  (#any-of? @_exports "exports" "module.exports")) @definition.function
(assignment_expression
  left: (member_expression
    object: (member_expression object: (identifier) @owner property: (_) @_prototype)
    property: (_) @name)
  (#eq? @_prototype "prototype")) @definition.function

(import_statement source: (string (string_fragment) @import.module))
(export_statement source: (string (string_fragment) @import.module))
(call_expression
  function: [(identifier) (import)] @_require
  arguments: (arguments . (string (string_fragment) @import.module))
  (#any-of? @_require "require" "import"))
