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

[(namespace_declaration name: (_) @package @label) (file_scoped_namespace_declaration name: (_) @package @label)] @package.clause
(using_directive "global"? @import.global !name [(identifier) (qualified_name)] @import.module @import.all) @import
(using_directive name: (_) @import.alias [(identifier) (qualified_name) (generic_name)] @import.module) @import

[(invocation_expression) (object_creation_expression)] @call
(attribute name: (_) @callee)
(constructor_initializer "base" @callee)
(variable_declaration type: (_) @callee (variable_declarator (implicit_object_creation_expression)))
[(class_declaration (base_list [(identifier) (qualified_name) (generic_name)] @base))
 (struct_declaration (base_list [(identifier) (qualified_name) (generic_name)] @base))
 (record_declaration (base_list [(identifier) (qualified_name) (generic_name)] @base))
 (interface_declaration (base_list [(identifier) (qualified_name) (generic_name)] @base))
 (primary_constructor_base_type type: (_) @base)]
[(identifier) (qualified_name) (member_access_expression) (member_binding_expression)] @mention
(using_directive) @label
[(member_access_expression name: [(identifier) @label (generic_name (identifier) @label)])
 (member_binding_expression name: [(identifier) @label (generic_name (identifier) @label)])
 (qualified_name name: [(identifier) @label (generic_name (identifier) @label)])
 (object_creation_expression type: [(identifier) @label (generic_name (identifier) @label)])
 (argument name: (_) @label)
 (enum_member_declaration name: (_) @label)
 (initializer_expression (assignment_expression left: (identifier) @label))]

(variable_declaration type: (_) @type (variable_declarator name: (_) @local (_)? @value .))
[(parameter type: (_)? @type name: (_) @local)
 (foreach_statement type: (_) @type left: (_) @local)
 (catch_declaration type: (_) @type name: (_) @local)
 (declaration_pattern type: (_) @type name: (_) @local)
 (declaration_expression type: (_) @type name: (_) @local)]
[(implicit_parameter) @local (parameter_list name: (_) @local) (from_clause name: (_) @local)]
[(method_declaration returns: (_) @returns) (property_declaration type: (_) @returns) (local_function_statement type: (_) @returns)]
((parameter (modifier) @_this type: (_) @receiver) (#eq? @_this "this"))

(compilation_unit) @program
[(block) (lambda_expression) (for_statement) (foreach_statement) (catch_clause)] @block
