<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="tiles" tilewidth="16" tileheight="16" tilecount="24" columns="8">
 <image source="tiles.png" width="128" height="48"/>
 <tile id="4">
  <animation>
   <frame tileid="4" duration="600"/>
   <frame tileid="5" duration="600"/>
  </animation>
 </tile>
 <tile id="10" type="Bush"/>
</tileset>
