(class_definition name: (identifier) @name) @definition.class
(function_definition name: (identifier) @name return_type: (_)? @returns) @definition.function
(type_alias_statement left: (type [(identifier) @name (generic_type (identifier) @name)])) @definition.type

; An assignment inside a function is only a variable.
(assignment left: (identifier) @name @local type: (_)? @type right: (_)? @value) @definition.constant
(module (assignment left: (pattern_list (identifier) @name)) @definition.constant)

(import_statement name: (dotted_name) @import.module) @import
(import_statement name: (aliased_import name: (_) @import.module alias: (_) @import.alias)) @import
(import_from_statement module_name: (_) @import.module name: (dotted_name) @import.name) @import
(import_from_statement
  module_name: (_) @import.module
  name: (aliased_import name: (_) @import.name alias: (_) @import.alias)) @import
(import_from_statement module_name: (_) @import.module (wildcard_import) @import.all) @import

((call function: (_) @_function) @call (#not-eq? @_function "super"))
(decorator [(identifier) (attribute)] @callee)
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript)] @base))
[(primary_expression/identifier) (attribute)] @mention
(generic_type (identifier) @mention)
[(return_statement (_) @result) (yield "yield" . (expression) @result)]

; What pytest calls by itself.
(function_definition
  name: (_) @_name
  parameters: (parameters [(identifier) @injected (typed_parameter . (identifier) @injected)])
  (#match? @_name "^test"))
(decorated_definition
  (decorator) @_decorator
  definition: (function_definition
    parameters: (parameters [(identifier) @injected (typed_parameter . (identifier) @injected)]))
  (#match? @_decorator "^@(\\w+\\.)?fixture\\b"))
((decorator (call function: (attribute attribute: (_) @_mark) arguments: (argument_list (string (string_content) @injected))))
 (#eq? @_mark "usefixtures"))
((decorator (call arguments: (argument_list (keyword_argument name: (_) @ambient value: (true)))))
 (#eq? @ambient "autouse"))
; And what a framework calls, once the module has registered it.
((decorator [(attribute attribute: (_) @ambient) (call function: (attribute attribute: (_) @ambient))])
 (#match? @ambient "^(route|get|post|put|patch|delete|websocket|command|task|tool|register|connect|on(_\\w+)?|(before|after)_\\w+|\\w*handler|middleware)$"))

(parameters (identifier) @local (#not-match? @local "^(self|cls)$"))
(parameters [(list_splat_pattern) (dictionary_splat_pattern)] @local)
(typed_parameter . (_) @local type: (_) @type)
(typed_default_parameter name: (_) @local type: (_) @type)
(default_parameter name: (_) @local)
(lambda_parameters [(identifier) (list_splat_pattern) (dictionary_splat_pattern)] @local)
(assignment left: [(pattern_list) (tuple_pattern) (list_pattern)] @local right: (_) @value)
(named_expression name: (_) @local value: (_) @value)
(for_statement left: (_) @local)
(as_pattern . (_) @value alias: (as_pattern_target (_) @local))
(case_pattern (dotted_name . (identifier) @local .))
(assignment
  left: (attribute object: (identifier) @_self attribute: (_) @field)
  type: (_)? @type
  right: (_)? @value
  (#eq? @_self "self"))

(lambda) @block
(list_comprehension (for_in_clause left: (_) @local)) @block
(set_comprehension (for_in_clause left: (_) @local)) @block
(dictionary_comprehension (for_in_clause left: (_) @local)) @block
(generator_expression (for_in_clause left: (_) @local)) @block
