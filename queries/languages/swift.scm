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

(import_declaration (identifier) @import.module @import.all) @import @label

((call_expression (call_suffix) @_arguments) @call (#not-match? @_arguments "^\\["))
(constructor_expression) @call
(attribute (user_type) @callee)
(inheritance_specifier inherits_from: (_) @base)
[(simple_identifier) (user_type) (navigation_expression)] @mention
[(navigation_suffix) (value_argument_label)] @label
[(prefix_expression "." target: (simple_identifier) @label)
 (pattern "." . (simple_identifier) @label)
 (parameter external_name: (_) @label)
 (enum_entry name: (_) @label)
 (enum_type_parameters (simple_identifier) @label)
 (tuple_type_item (simple_identifier) @label)
 (tuple_expression (simple_identifier) @label . ":")
 (call_suffix (simple_identifier) @label)
 (class_declaration name: (_) @label)]

(property_declaration name: (pattern) @local (type_annotation) @type)
(property_declaration name: (pattern) @local . value: (_) @value)
(property_declaration (type_annotation) @returns computed_value: (_))
(protocol_property_declaration name: (pattern bound_identifier: (_) @local) (type_annotation) @type)
(parameter (simple_identifier) @local . ":" (_) @type .)
(lambda_parameter (simple_identifier) @local . ":" (_) @type .)
(lambda_parameter (simple_identifier) @local .)
[(if_statement bound_identifier: (_) @local . "=" . (_) @value)
 (guard_statement bound_identifier: (_) @local . "=" . (_) @value)
 (while_statement bound_identifier: (_) @local . "=" . (_) @value)]
[(for_statement item: (_) @local)
 (pattern (value_binding_pattern) (pattern) @local)
 (pattern (pattern (value_binding_pattern) bound_identifier: (_) @local))]
[(function_declaration "->" . (_) @returns) (protocol_function_declaration "->" . (_) @returns)]

[(lambda_literal) (if_statement) (for_statement) (while_statement) (switch_entry) (catch_block)
 (willset_didset_block)] @block
