(function_declaration name: (_) @name) @definition.function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: [
    (type_identifier) @owner
    (pointer_type (type_identifier) @owner)
    (generic_type type: (type_identifier) @owner)
    (pointer_type (generic_type type: (type_identifier) @owner))]))
  name: (_) @name) @definition.function
(method_elem name: (_) @name) @definition.function

(type_spec name: (_) @name type: (struct_type)) @definition.class
(type_spec name: (_) @name type: (interface_type)) @definition.interface
[(type_spec name: (_) @name) (type_alias name: (_) @name)] @definition.type
[(const_spec (identifier) @name) (var_spec (identifier) @name)] @definition.constant

(import_spec path: (_ (_) @import.module))
