[(function_item name: (_) @name return_type: (_)? @returns)
 (function_signature_item name: (_) @name return_type: (_)? @returns)] @definition.function
[(struct_item name: (_) @name) (union_item name: (_) @name)] @definition.class
(trait_item name: (_) @name) @definition.interface
[(enum_item name: (_) @name) (type_item name: (_) @name) (associated_type name: (_) @name)] @definition.type
[(const_item name: (_) @name @local type: (_) @type)
 (static_item name: (_) @name @local type: (_) @type)] @definition.constant
(macro_definition name: (_) @name . (_) @body) @definition.macro
(mod_item name: (_) @name body: (_)) @definition.module
(impl_item type: [
  (type_identifier) @name
  (primitive_type) @name
  (scoped_type_identifier name: (_) @name)
  (generic_type type: [(type_identifier) @name (scoped_type_identifier name: (_) @name)])
  (reference_type type: [(type_identifier) @name (primitive_type) @name (generic_type type: (type_identifier) @name)])
  (pointer_type type: (type_identifier) @name)
  (dynamic_type trait: (type_identifier) @name)]) @scope

(use_declaration argument: (_) @import.tree) @import
(mod_item name: (_) @import.name !body) @import
(extern_crate_declaration name: (_) @import.module alias: (_)? @import.alias) @import

[(call_expression) (struct_expression)] @call
(macro_invocation macro: (_) @callee)
; A macro's arguments are not parsed, but a name before a bracket is a call all the same.
(token_tree ["(" "[" "{" "," ";" "&" "=" "=>"] . (identifier) @callee . (token_tree "("))
(impl_item trait: (_) @base)
(trait_item bounds: (trait_bounds (_) @base))
[(identifier) (type_identifier) (scoped_identifier) (scoped_type_identifier)] @mention
[(use_declaration) (attribute_item) (lifetime)] @label
[(scoped_identifier name: (_) @label) (scoped_type_identifier name: (_) @label) (enum_variant name: (_) @label)]
(token_tree ["." "::"] . (identifier) @label)

[(parameter pattern: (_) @local type: (_) @type) (field_declaration name: (_) @local type: (_) @type)]
(let_declaration pattern: (_) @local type: (_)? @type value: (_)? @value)
(let_condition pattern: (_) @local value: (_) @value)
(for_expression pattern: (_) @local)
(match_pattern . (_) @local)
(closure_parameters (_pattern) @local)

[(block) (closure_expression) (match_arm) (if_expression) (while_expression) (for_expression)] @block
