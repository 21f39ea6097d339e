[(class_declaration name: (_) @name) (record_declaration name: (_) @name)] @definition.class
[(interface_declaration name: (_) @name) (annotation_type_declaration name: (_) @name)] @definition.interface
(enum_declaration name: (_) @name) @definition.type
(method_declaration type: (_) @returns name: (_) @name) @definition.function
[(constructor_declaration name: (_) @name)
 (compact_constructor_declaration name: (_) @name)
 (annotation_type_element_declaration name: (_) @name)] @definition.function
[(field_declaration declarator: (variable_declarator name: (_) @name))
 (constant_declaration declarator: (variable_declarator name: (_) @name))
 (enum_constant name: (_) @name)] @definition.constant

(package_declaration [(identifier) (scoped_identifier)] @package)
(import_declaration (scoped_identifier scope: (_) @import.module name: (_) @import.name) . ";") @import
(import_declaration [(identifier) (scoped_identifier)] @import.module (asterisk) @import.all) @import

[(method_invocation) (object_creation_expression)] @call
(method_reference) @callee
(explicit_constructor_invocation constructor: (super) @callee)
(superclass (_) @base)
[(super_interfaces (type_list (_) @base)) (extends_interfaces (type_list (_) @base))]
[(identifier) (type_identifier) (scoped_type_identifier) (field_access)] @mention
[(import_declaration) (package_declaration)] @label
[(method_invocation name: (_) @label)
 (field_access field: (_) @label)
 (scoped_type_identifier (type_identifier) @label .)
 (method_reference "::" (identifier) @label)
 (element_value_pair key: (_) @label)]

[(formal_parameter type: (_) @type name: (_) @local)
 (enhanced_for_statement type: (_) @type name: (_) @local)
 (resource type: (_) @type name: (_) @local value: (_) @value)
 (instanceof_expression right: (_) @type name: (_) @local)]
[(local_variable_declaration type: (_) @type declarator: (variable_declarator name: (_) @local value: (_)? @value))
 (field_declaration type: (_) @type declarator: (variable_declarator name: (_) @local))]
[(lambda_expression parameters: [(identifier) (inferred_parameters)] @local)
 (catch_formal_parameter name: (_) @local)
 (spread_parameter (variable_declarator name: (_) @local))]

[(block) (lambda_expression) (for_statement) (enhanced_for_statement) (catch_clause)] @block
(object_creation_expression (class_body) @detached)
