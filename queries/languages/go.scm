(function_declaration name: (_) @name) @definition.function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: [
    (type_identifier) @owner
    (pointer_type (type_identifier) @owner)
    (generic_type type: (type_identifier) @owner)
    (pointer_type (generic_type type: (type_identifier) @owner))]))
  name: (_) @name) @definition.function
(method_elem name: (_) @name) @definition.function

(type_spec name: (_) @name type: (struct_type (field_declaration_list) @body)) @definition.class
(type_spec name: (_) @name type: (interface_type) @body) @definition.interface
[(type_spec name: (_) @name) (type_alias name: (_) @name)] @definition.type
((const_spec name: (identifier) @name value: (_) @_value) @definition.constant @positional
 (#match? @_value "\\biota\\b"))
(const_spec (identifier) @name !value) @definition.constant @positional
[(const_spec (identifier) @name) (var_spec (identifier) @name)] @definition.constant

(package_clause (package_identifier) @package)
(import_spec name: [(package_identifier) (blank_identifier)]? @import.alias path: (_ (_) @import.module)) @import
(import_spec name: (dot) @import.all path: (_ (_) @import.module)) @import

(call_expression) @call
(composite_literal type: [(type_identifier) (qualified_type) (generic_type)]) @call
(type_spec type: (struct_type (field_declaration_list (field_declaration !name type: (_) @base))))
(type_spec type: (interface_type (type_elem . (_) @base .)))
[(identifier) (type_identifier) (qualified_type) (selector_expression)] @mention
(qualified_type name: (_) @label)
(keyed_element . (literal_element (identifier) @label))

[(parameter_declaration (identifier) @local type: (_) @type)
 (field_declaration (field_identifier) @local type: (_) @type)]
(variadic_parameter_declaration name: (_) @local)
(type_parameter_declaration (identifier) @local)
(const_spec (identifier) @local)
(var_spec (identifier) @local type: (_) @type)
; Only the first of `a, err := f()` takes the value.
(var_spec . (identifier) @local !type value: (_) @value)
(var_spec (_) . (identifier) @local !type)
(short_var_declaration
  left: (expression_list . (identifier) @local)
  right: (_) @value (#not-match? @value "^new\\("))
(short_var_declaration
  left: (expression_list . (identifier) @local)
  right: (expression_list . (call_expression function: (identifier) @_new arguments: (argument_list (_) @type)))
  (#eq? @_new "new"))
(short_var_declaration left: (expression_list (_) . (identifier) @local))
[(range_clause left: (_) @local) (receive_statement left: (_) @local) (type_switch_statement alias: (_) @local)]
[(function_declaration result: [(parameter_list . (parameter_declaration type: (_) @returns)) (_simple_type) @returns])
 (method_declaration result: [(parameter_list . (parameter_declaration type: (_) @returns)) (_simple_type) @returns])
 (method_elem result: [(parameter_list . (parameter_declaration type: (_) @returns)) (_simple_type) @returns])]

[(block) (func_literal) (function_type) (if_statement) (for_statement) (type_switch_statement)] @block
