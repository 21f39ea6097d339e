[(class_declaration name: (_) @name)
 (trait_declaration name: (_) @name)
 (enum_declaration name: (_) @name)] @definition.class
(interface_declaration name: (_) @name) @definition.interface

[(function_definition name: (_) @name) (method_declaration name: (_) @name)] @definition.function

(const_declaration (const_element . (name) @name)) @definition.constant
(property_declaration (property_element name: (variable_name (name) @name))) @definition.constant

(namespace_definition name: (_) @package @label)
(namespace_use_declaration (namespace_use_clause . [(name) (qualified_name)] @import.module alias: (_)? @import.alias)) @import
(namespace_use_declaration
  (namespace_name) @import.module
  body: (namespace_use_group (namespace_use_clause . [(name) (qualified_name)] @import.name alias: (_)? @import.alias))) @import
((expression_statement (_ [
   (_ . (string_content) @import.module .)
   (_ (_ . (string_content) @import.module .) .)
   (parenthesized_expression (binary_expression right: (_ . (string_content) @import.module .)))
 ] @import.all @import.beside) @_include) @import
 (#match? @_include "^(require|include)(_once)?\\b"))

[(function_call_expression) (member_call_expression) (nullsafe_member_call_expression)
 (scoped_call_expression) (object_creation_expression)] @call
(attribute . [(name) (qualified_name)] @callee)
[(class_declaration [(base_clause (_) @base) (class_interface_clause (_) @base)])
 (interface_declaration (base_clause (_) @base))
 (enum_declaration (class_interface_clause (_) @base))
 (use_declaration [(name) (qualified_name)] @base)]
[(name) (qualified_name) (member_access_expression) (nullsafe_member_access_expression)
 (class_constant_access_expression) (scoped_property_access_expression)] @mention
(namespace_use_declaration) @label
[(variable_name (name) @label)
 (qualified_name (name) @label)
 (class_constant_access_expression (name) @label .)
 (member_access_expression name: (name) @label)
 (nullsafe_member_access_expression name: (name) @label)
 (member_call_expression name: (name) @label)
 (nullsafe_member_call_expression name: (name) @label)
 (scoped_call_expression name: (name) @label)
 (object_creation_expression (name) @label)
 (argument name: (_) @label)
 (enum_case name: (_) @label)]
; A callable: [$this, 'send'] or [Client::class, 'send'].
(array_creation_expression
  . (array_element_initializer . [(variable_name) (class_constant_access_expression)] .)
  . (array_element_initializer . (_ . (string_content) .) .) .) @mention

(assignment_expression left: (variable_name) @local right: (_) @value)
[(simple_parameter type: (_)? @type name: (_) @local)
 (property_promotion_parameter type: (_)? @type name: (_) @local)
 (variadic_parameter name: (_) @local)
 (catch_clause name: (_) @local)
 (assignment_expression left: (list_literal) @local)
 (foreach_statement "as" . (_) @local)]
[(property_declaration type: (_) @type (property_element name: (variable_name (name) @field)))
 (property_promotion_parameter type: (_) @type name: (variable_name (name) @field))]
((assignment_expression left: (member_access_expression object: (_) @_this name: (name) @field) right: (_) @value)
 (#eq? @_this "$this"))
[(function_definition return_type: (_) @returns) (method_declaration return_type: (_) @returns)]

(program) @program
[(anonymous_function) (arrow_function)] @block
