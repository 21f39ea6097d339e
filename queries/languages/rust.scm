(function_item name: (_) @name) @definition.function
(struct_item name: (_) @name) @definition.class
(trait_item name: (_) @name) @definition.interface
(impl_item type: [(type_identifier) @name (generic_type type: (type_identifier) @name)]) @scope
