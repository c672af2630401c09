-- Usage: bindings_test.lua SAMPLES_FOLDER
-- The sample checks its own outcome.
dofile(arg[1] .. "/bindings/a-first-program.lua")
