(abstract_class_declaration name: (_) @name) @definition.class
(interface_declaration name: (_) @name) @definition.interface
[(type_alias_declaration name: (_) @name) (enum_declaration name: (_) @name)] @definition.type
(internal_module name: (_) @name) @definition.module

(function_signature name: (_) @name) @definition.function
(abstract_method_signature name: (property_identifier) @name) @definition.function
(class_body (method_signature name: (property_identifier) @name) @definition.function)
(interface_body (method_signature name: (property_identifier) @name) @definition.function)
(public_field_definition name: (_) @name value: [(arrow_function) (function_expression)]) @definition.function
(public_field_definition name: [(property_identifier) (private_property_identifier)] @name) @definition.constant

(import_require_clause (identifier) @import.alias source: (string (string_fragment) @import.module)) @import

(extends_clause value: (_) @base)
(implements_clause (_) @base)
(extends_type_clause type: (_) @base)
[(type_identifier) (nested_type_identifier)] @mention
(nested_type_identifier name: (_) @label)
(type_parameter name: (_) @label)

[(required_parameter pattern: (_) @local type: (_)? @type)
 (optional_parameter pattern: (_) @local type: (_)? @type)]
(variable_declarator name: (_) @local type: (_)? @type value: (_)? @value)
(public_field_definition name: (_) @local type: (_)? @type value: (_)? @value)
(interface_body (property_signature name: (_) @local type: (_) @type))
(required_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @field type: (_) @type)
[(function_declaration return_type: (_) @returns)
 (method_definition return_type: (_) @returns)
 (method_signature return_type: (_) @returns)]
(variable_declarator value: (arrow_function return_type: (_) @returns))

[(function_type) (constructor_type) (call_signature) (construct_signature)] @block
