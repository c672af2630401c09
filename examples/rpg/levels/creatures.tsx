<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="creatures" tilewidth="16" tileheight="16" tilecount="16" columns="8" objectalignment="center">
 <image source="creatures.png" width="128" height="32"/>
 <tile id="3" type="Elder"/>
 <tile id="4" type="Herbalist"/>
 <tile id="5" type="Smith"/>
 <tile id="6" type="Child"/>
 <tile id="7" type="Watchman"/>
 <tile id="8" type="Slime"/>
 <tile id="9" type="Boar"/>
 <tile id="10" type="Goblin"/>
 <tile id="11" type="GoblinChief"/>
 <tile id="12" type="Bat"/>
 <tile id="13" type="Skeleton"/>
 <tile id="14" type="Wraith"/>
 <tile id="15" type="BarrowKing"/>
</tileset>
