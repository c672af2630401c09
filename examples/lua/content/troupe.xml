<project start="crypt.scene"/>
