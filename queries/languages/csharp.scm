; Namespaces do not qualify names: a file nearly always has just one.
[(class_declaration name: (_) @name)
 (struct_declaration name: (_) @name)
 (record_declaration name: (_) @name)
 (enum_declaration name: (_) @name)] @definition.class
(interface_declaration name: (_) @name) @definition.interface
(delegate_declaration name: (_) @name) @definition.type

[(method_declaration name: (_) @name)
 (constructor_declaration name: (_) @name)
 (local_function_statement name: (_) @name)] @definition.function
[(property_declaration name: (_) @name accessors: (_) @body)
 (property_declaration name: (_) @name value: (arrow_expression_clause) @body)
 (event_declaration name: (_) @name accessors: (_) @body)] @definition.function

[(field_declaration (variable_declaration (variable_declarator name: (_) @name)))
 (event_field_declaration (variable_declaration (variable_declarator name: (_) @name)))] @definition.constant
