// An empty field would become NULL, were NULL not spelled as something that no field holds.
COPY <table> FROM <file> (<ends>HEADER=false, PARALLEL=false, AUTO_DETECT=false, ESCAPE='"', NULL_STRINGS=[<null>])
