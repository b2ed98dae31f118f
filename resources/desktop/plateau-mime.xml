<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-plateau-database">
    <comment>Plateau sweeps</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="plateau"/>
    <glob pattern="*.plateau"/>
    <!-- Any name will do: SQLite keeps the application's id at byte 68. -->
    <magic priority="80">
      <match type="string" offset="0" value="SQLite format 3">
        <match type="string" offset="68" value="PLTU"/>
      </match>
    </magic>
  </mime-type>
</mime-info>
