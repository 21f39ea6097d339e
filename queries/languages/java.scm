(class_declaration name: (_) @name) @definition.class
(interface_declaration name: (_) @name) @definition.interface
(method_declaration name: (_) @name) @definition.function
