; This grammar also calls a return type a `name`, so names are told by their kind.
(class_declaration "extension" name: [
  (user_type . (type_identifier) @owner . (type_identifier) @name .)
  (user_type . (type_identifier) @name . (type_arguments) .)]) @scope
(class_declaration "extension" name: (user_type (type_identifier) @name .)) @scope
(class_declaration name: (type_identifier) @name) @definition.class
(protocol_declaration name: (type_identifier) @name) @definition.interface
(typealias_declaration name: (type_identifier) @name) @definition.type

[(function_declaration name: (simple_identifier) @name)
 (protocol_function_declaration name: (simple_identifier) @name)
 (init_declaration "init" @name)
 (deinit_declaration "deinit" @name)
 (subscript_declaration "subscript" @name (computed_property) @body)] @definition.function
(property_declaration
  name: (pattern bound_identifier: (_) @name)
  computed_value: (_) @body) @definition.function

(source_file (property_declaration name: (pattern bound_identifier: (_) @name)) @definition.constant)
(class_body (property_declaration name: (pattern bound_identifier: (_) @name)) @definition.constant)
(enum_class_body (property_declaration name: (pattern bound_identifier: (_) @name)) @definition.constant)
(protocol_property_declaration name: (pattern bound_identifier: (_) @name)) @definition.constant
