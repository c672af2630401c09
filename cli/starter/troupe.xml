<project start="main.scene" module="build/classes"/>
