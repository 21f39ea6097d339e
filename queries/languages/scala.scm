[(class_definition name: (_) @name)
 (object_definition name: (_) @name)
 (package_object name: (_) @name)
 (enum_definition name: (_) @name)] @definition.class
(trait_definition name: (_) @name) @definition.interface
(type_definition name: (_) @name) @definition.type

[(function_definition name: (_) @name) (function_declaration name: (_) @name)] @definition.function

(given_definition name: (_) @name) @definition.constant
[(val_declaration name: (_) @name) (var_declaration name: (_) @name)] @definition.constant
(compilation_unit
  [(val_definition pattern: (identifier) @name) (var_definition pattern: (identifier) @name)] @definition.constant)
(template_body
  [(val_definition pattern: (identifier) @name) (var_definition pattern: (identifier) @name)] @definition.constant)

(package_clause name: (_) @package @label) @package.clause
(import_declaration) @import @import.clauses @label

[(call_expression) (instance_expression) (infix_expression)] @call
(annotation name: (_) @callee)
(extends_clause [(type_identifier) (generic_type) (stable_type_identifier)] @base)
[(identifier) (type_identifier) (stable_type_identifier) (field_expression)] @mention
[(field_expression field: (_) @label)
 (stable_type_identifier (type_identifier) @label)
 (infix_expression operator: (_) @label)
 (instance_expression (type_identifier) @label)
 (arguments (assignment_expression left: (identifier) @label))
 (type_parameters name: (_) @label)]

[(val_definition pattern: (_) @local type: (_)? @type value: (_) @value)
 (var_definition pattern: (_) @local type: (_)? @type value: (_) @value)]
[(val_declaration name: (_) @local type: (_) @type)
 (parameter name: (_) @local type: (_) @type)
 (class_parameter name: (_) @local type: (_) @type)
 (binding name: (_) @local type: (_)? @type)
 (typed_pattern pattern: (identifier) @local type: (_) @type)]
[(lambda_expression parameters: (identifier) @local)
 (enumerator . [(identifier) (tuple_pattern)] @local)]
([(case_clause pattern: (identifier) @local) (case_class_pattern pattern: (identifier) @local)]
 (#match? @local "^[a-z]"))
[(function_definition return_type: (_) @returns) (function_declaration return_type: (_) @returns)]
(function_definition !return_type body: [(call_expression) (instance_expression)] @result)

[(block) (lambda_expression) (case_clause) (for_expression) (extension_definition)] @block
(instance_expression (template_body) @detached)
