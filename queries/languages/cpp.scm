(class_specifier name: (_) @name body: (_)) @definition.class
; The grammar reads `class EXPORT Pool {}` as a function.
(function_definition type: [(class_specifier !body) (struct_specifier !body)] declarator: (identifier) @name) @definition.class
(function_definition
  type: (_)? @returns
  declarator: [(reference_declarator) (operator_cast) (qualified_identifier name: (operator_cast))] @name) @definition.function
[(alias_declaration name: (_) @name) (concept_definition name: (_) @name)] @definition.type
(field_declaration type: (_) @returns declarator: [
  (function_declarator declarator: [(field_identifier) (operator_name)])
  (pointer_declarator declarator: (function_declarator declarator: [(field_identifier) (operator_name)]))
  (reference_declarator (function_declarator))
] @name @block) @definition.function @prototype
(declaration declarator: [
  (function_declarator declarator: [(destructor_name) (operator_name)])
  (reference_declarator (function_declarator))
] @name @block) @definition.function @prototype
(field_declaration (storage_class_specifier) declarator: (field_identifier) @name default_value: (_)) @definition.constant

; A namespace spans files, so it is a package and no part of a name.
[(namespace_definition name: (namespace_identifier) @package)
 (nested_namespace_specifier (namespace_identifier) @package)]

(new_expression) @call
(qualified_identifier) @mention
(qualified_identifier name: [(identifier) (type_identifier)] @label)
(function_declarator declarator: (_) @label)
(base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @base)

[(optional_parameter_declaration type: (_) @type declarator: (_) @local)
 (for_range_loop type: (_) @type declarator: (_) @local)
 (field_declaration type: (_) @type declarator: (reference_declarator (field_identifier)) @local)]

[(lambda_expression) (for_range_loop) (catch_clause)] @block
