<project version="1" start="main.scene"/>
