<project/>
