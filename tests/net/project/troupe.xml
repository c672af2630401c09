<project start="meadow.scene">
  <use name="abilities"/>
  <use name="net"/>
</project>
