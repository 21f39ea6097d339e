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
