<project start="main.scene" module="../../build/examples/arena/arena_module">
  <channel name="Walls"/>
  <channel name="Heroes"/>
  <channel name="Enemies"/>
  <channel name="Pickups"/>
</project>
