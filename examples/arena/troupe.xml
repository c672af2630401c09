<project start="main.scene" module="../../build/examples/arena/arena_module">
  <use name="abilities"/>
  <channel name="Walls"/>
  <channel name="Heroes"/>
  <channel name="Enemies"/>
  <channel name="Pickups"/>
  <channel name="Fixtures"/>
  <input action="Input.Move" key="W" value="0 0 -1"/>
  <input action="Input.Move" key="A" value="-1 0 0"/>
  <input action="Input.Move" key="S" value="0 0 1"/>
  <input action="Input.Move" key="D" value="1 0 0"/>
  <input action="Input.Aim" key="Pointer"/>
  <input action="Input.Shoot" key="MouseLeft"/>
  <input action="Input.Use" key="E"/>
  <input action="Input.Pause" key="P"/>
  <input action="Input.Spell.First" key="1"/>
  <input action="Input.Spell.Second" key="2"/>
</project>
