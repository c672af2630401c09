<project start="camp.scene"/>
