(field_definition property: (_) @name value: [(arrow_function) (function_expression)]) @definition.function
(field_definition property: [(property_identifier) (private_property_identifier)] @name) @definition.constant

(class_heritage (_) @base)

(formal_parameters (_) @local)
(variable_declarator name: (_) @local value: (_)? @value)
(field_definition property: (_) @local value: (_) @value)
