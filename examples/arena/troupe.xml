<project start="main.scene" module="../../build/examples/arena/arena_module"/>
