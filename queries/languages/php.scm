[(class_declaration name: (_) @name)
 (trait_declaration name: (_) @name)
 (enum_declaration name: (_) @name)] @definition.class
(interface_declaration name: (_) @name) @definition.interface

[(function_definition name: (_) @name) (method_declaration name: (_) @name)] @definition.function

(const_declaration (const_element . (name) @name)) @definition.constant
(property_declaration (property_element name: (variable_name (name) @name))) @definition.constant
