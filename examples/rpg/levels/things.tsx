<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="things" tilewidth="16" tileheight="16" tilecount="40" columns="8" objectalignment="center">
 <image source="things.png" width="128" height="80"/>
 <tile id="0" type="Chest"/>
 <tile id="2" type="Pot"/>
 <tile id="3" type="Sign"/>
 <tile id="4" type="Well"/>
 <tile id="5" type="Spring"/>
 <tile id="6" type="Lantern"/>
 <tile id="8" type="Brazier"/>
 <tile id="9" type="Torch"/>
 <tile id="10" type="Door"/>
 <tile id="11" type="BarrowDoor"/>
 <tile id="12" type="Gate"/>
 <tile id="17" type="Pickup"/>
</tileset>
