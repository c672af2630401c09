<project start="title.scene" module="../../build/examples/rpg/rpg_module">
  <use name="abilities"/>
  <channel name="Walls"/>
  <channel name="Water"/>
  <channel name="Heroes"/>
  <channel name="Monsters"/>
  <channel name="Triggers"/>
  <input action="Input.Move" key="W" value="0 0 -1"/>
  <input action="Input.Move" key="A" value="-1 0 0"/>
  <input action="Input.Move" key="S" value="0 0 1"/>
  <input action="Input.Move" key="D" value="1 0 0"/>
  <input action="Input.Attack" key="J"/>
  <input action="Input.Fire" key="K"/>
  <input action="Input.Dash" key="L"/>
  <input action="Input.Drink" key="Q"/>
  <input action="Input.Use" key="E"/>
</project>
