[(class name: (constant) @name) (module name: (constant) @name)] @definition.class
[(class name: (scope_resolution scope: [
   (constant) @owner
   (scope_resolution scope: (constant) @owner name: (_) @owner)] name: (_) @name))
 (module name: (scope_resolution scope: [
   (constant) @owner
   (scope_resolution scope: (constant) @owner name: (_) @owner)] name: (_) @name))] @definition.class
[(class name: (scope_resolution name: (_) @name))
 (module name: (scope_resolution name: (_) @name))] @definition.class

[(method name: (_) @name) (singleton_method name: (_) @name)] @definition.function

[(assignment left: (constant) @name) (operator_assignment left: (constant) @name)] @definition.constant

((call !receiver method: (_) @_require arguments: (argument_list . (string . (string_content) @import.module @import.all .))) @import
 (#any-of? @_require "require" "load" "require_dependency"))
((call !receiver method: (_) @import.beside arguments: (argument_list . (string . (string_content) @import.module @import.all .))) @import
 (#eq? @import.beside "require_relative"))
((call method: (_) @_autoload arguments: (argument_list (string . (string_content) @import.module .))) @import
 (#eq? @_autoload "autoload"))

(call method: [(identifier) (constant)] @label) @call
(super) @super
(superclass [(constant) (scope_resolution)] @base)
((call !receiver method: (_) @_mixin arguments: (argument_list [(constant) (scope_resolution)] @base))
 (#any-of? @_mixin "include" "prepend" "extend"))
[(identifier) (constant) (scope_resolution)] @mention
[(scope_resolution name: (_) @label) (class name: (_) @label) (module name: (_) @label) (setter) @label]
; A symbol that names a method to call later.
((call !receiver method: (_) @_hook arguments: (argument_list (simple_symbol) @callee))
 (#match? @_hook "^(method|send|public_send|validate|alias_method|(before|after|around)_\\w+)$"))

(assignment left: [(identifier) (constant)] @local right: (_) @value)
(assignment left: (left_assignment_list) @local)
(operator_assignment left: (identifier) @local)
[(assignment left: (instance_variable) @field right: (_) @value)
 (operator_assignment left: (instance_variable) @field right: (_) @value)]
[(method_parameters [(identifier) (destructured_parameter)] @local)
 (block_parameters [(identifier) (destructured_parameter)] @local)
 (lambda_parameters (identifier) @local)
 (optional_parameter name: (_) @local)
 (keyword_parameter name: (_) @local)
 (splat_parameter name: (_) @local)
 (hash_splat_parameter name: (_) @local)
 (block_parameter name: (_) @local)
 (exception_variable (_) @local)
 (for pattern: (_) @local)]
[(method body: (body_statement (call) @result .)) (singleton_method body: (body_statement (call) @result .))]

[(block) (do_block) (lambda)] @block
