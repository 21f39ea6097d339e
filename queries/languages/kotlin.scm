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

(package_header (identifier) @package)
((import_header (identifier) @import.module (import_alias (_) @import.alias)?) @import (#not-match? @import "^import\\s+[\\w.`]+\\*"))
(import_header (identifier) @import.module (wildcard_import) @import.all) @import

(call_expression) @call
(constructor_invocation (user_type) @callee)
(annotation (user_type) @callee)
(infix_expression . (_) . (simple_identifier) @callee . (_))
[(class_declaration (delegation_specifier [(user_type) @base (_ (user_type) @base)]))
 (object_declaration (delegation_specifier [(user_type) @base (_ (user_type) @base)]))]
[(simple_identifier) (interpolated_identifier) (user_type) (navigation_expression) (callable_reference)] @mention
[(package_header (identifier) @label) (import_header) @label]
[(navigation_suffix (simple_identifier) @label)
 (callable_reference (simple_identifier) @label)
 (value_argument . (simple_identifier) @label . "=")
 (enum_entry (simple_identifier) @label)]

(property_declaration (variable_declaration (simple_identifier) @local [(user_type) (nullable_type)] @type))
(property_declaration (variable_declaration (simple_identifier) @local .) "=" . (_) @value)
(property_declaration (variable_declaration (simple_identifier) @local .) (property_delegate))
(property_declaration (variable_declaration (simple_identifier) @local [(function_type) (parenthesized_type)]))
[(parameter (simple_identifier) @local . (_) @type)
 (class_parameter (simple_identifier) @local . ":" . (_) @type)
 (catch_block (simple_identifier) @local . (_) @type)
 (lambda_parameters (variable_declaration (simple_identifier) @local (_)? @type))
 (for_statement (variable_declaration (simple_identifier) @local (_)? @type))
 (when_subject (variable_declaration (simple_identifier) @local))
 (multi_variable_declaration (variable_declaration (simple_identifier) @local))]
(function_declaration (function_value_parameters) . [(user_type) (nullable_type)] @returns)
(function_declaration (function_value_parameters) . (function_body "=" (_) @result))

[(lambda_literal) (anonymous_function) (control_structure_body) (for_statement) (catch_block)
 (anonymous_initializer) (getter) (setter)] @block
(object_literal (class_body) @detached)
