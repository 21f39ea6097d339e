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
