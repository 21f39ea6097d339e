; C, and what C++ shares with it. The name is dug out of the declarator that is captured.

(function_definition
  type: (_)? @returns
  declarator: [(function_declarator) (pointer_declarator)] @name) @definition.function
(declaration type: (_)? @returns declarator: [
  (function_declarator declarator: (identifier))
  (pointer_declarator declarator: [
    (function_declarator declarator: (identifier))
    (pointer_declarator declarator: (function_declarator declarator: (identifier)))])
] @name @block) @definition.function @prototype

[(struct_specifier name: (_) @name body: (_)) (union_specifier name: (_) @name body: (_))] @definition.class
(enum_specifier name: (_) @name body: (_)) @definition.type
(type_definition type: (struct_specifier body: (_) @body) declarator: (_) @name) @definition.class
(type_definition declarator: (_) @name) @definition.type
(enumerator name: (_) @name !value) @definition.constant @positional
(enumerator name: (_) @name) @definition.constant
(declaration declarator: [(init_declarator) (identifier) (array_declarator) (pointer_declarator)] @name) @definition.constant
; A macro with no value is usually an include guard.
(preproc_def name: (_) @name value: (_)) @definition.constant
(preproc_function_def name: (_) @name) @definition.macro

(preproc_include path: (_) @import.module) @import @import.all

(call_expression) @call
[(identifier) (type_identifier)] @mention
(preproc_params) @label

[(parameter_declaration type: (_) @type declarator: (_) @local)
 (declaration type: (_) @type declarator: [(identifier) (pointer_declarator) (array_declarator)] @local)
 (declaration type: (_) @type declarator: (init_declarator declarator: (_) @local value: (_) @value))
 (field_declaration type: (_) @type declarator: [(field_identifier) (pointer_declarator)] @local)]

[(compound_statement) (for_statement)] @block
(function_declarator declarator: (parenthesized_declarator) parameters: (_) @block)
