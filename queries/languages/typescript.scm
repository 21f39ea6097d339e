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

(import_require_clause source: (string (string_fragment) @import.module))
