; This grammar has no fields for names and bodies.
(class_declaration "interface" (type_identifier) @name (class_body)? @body) @definition.interface
(class_declaration (type_identifier) @name [(class_body) (enum_class_body)]? @body) @definition.class
(object_declaration (type_identifier) @name (class_body)? @body) @definition.class
(type_alias (type_identifier) @name) @definition.type

; An extension belongs to the type that it extends.
(function_declaration
  (receiver_type [
    (user_type (type_identifier) @owner .)
    (user_type (type_identifier) @owner . (type_arguments) .)
    (nullable_type (user_type . (type_identifier) @owner))])
  (simple_identifier) @name
  (function_body)? @body) @definition.function
(function_declaration (simple_identifier) @name (function_body)? @body) @definition.function
(secondary_constructor "constructor" @name (statements)? @body) @definition.function

(property_declaration
  (receiver_type (user_type . (type_identifier) @owner))
  (variable_declaration (simple_identifier) @name)) @definition.constant
(source_file (property_declaration (variable_declaration (simple_identifier) @name)) @definition.constant)
(class_body (property_declaration (variable_declaration (simple_identifier) @name)) @definition.constant)
(enum_class_body (property_declaration (variable_declaration (simple_identifier) @name)) @definition.constant)
