# Times a host's start and a bot's joining, with a million stored builds and with a thousand.
#   usage: tclsh stored.tcl BUILD ?PATTERN?        env: ROUNDS (5)
source [file join [file dirname [info script]] rounds.tcl]
lassign $argv folder pattern
if {![string match *$pattern* stored]} exit
set env(TROUPE_BUILD) [file normalize $folder]
set argv {}
source [file join [file dirname [file normalize [info script]]] .. support hosting.tcl]

set script [writeFile world.tcl {SetWorld; CreateCube 400 1 400 -at {0 -0.5 0} -solid 1}]

# A square of cubes about the spawn, 20 m apart, so that both worlds have as many in sight. They are stored in a
# scattered order, as years of building would leave them.
proc makeWorld {path side} {
    halt [dict get [startHost $::script --data $path] pipe]
    exec sqlite3 $path "
        PRAGMA cache_size = -200000;
        WITH n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < $side * $side),
            k(j) AS (SELECT i * 7919 % ($side * $side) FROM n),
            p(x, z) AS (SELECT (j % $side - $side / 2) * 20 + 10, (j / $side - $side / 2) * 20 + 10 FROM k)
        INSERT INTO builds SELECT NULL, 99, floor(x / 64.0), floor(z / 64.0), x - 0.5, z - 0.5, x + 0.5, z + 0.5,
            json_object('what', 'cube', 'at', json_array(x, 0.5, z), 'tag', 'b'), NULL FROM p"
}

proc measure {case} {
    set began [clock microseconds]
    set host [startHost $::script --data $case.world]
    set started [clock microseconds]
    set seen [await [startBot [dict get $host url] {puts [llength [FindObjects @build:b]]}]]
    lappend ::runs($case) [list start [expr {($started - $began) / 1e3}] \
        join [expr {([clock microseconds] - $started) / 1e3}] seen $seen]
    halt [dict get $host pipe]
    haltAll
}

try {
    makeWorld thousand.world 32
    makeWorld million.world 1000
    for {set round 0} {$round < $rounds} {incr round} { foreach case {thousand million} { measure $case } }
    puts "\n| Stored builds | Start, ms | Join, ms | Builds seen | File, MB |\n|---|--:|--:|--:|--:|"
    foreach case {thousand million} {
        puts [format "| %s | %.0f | %.0f | %d | %.1f |" $case {*}[lmap name {start join seen} {median [figures $case $name]}] \
            [expr {[file size $case.world] / 1e6}]]
    }
    printRatios Start start {million thousand}
    printRatios Join join {million thousand}
} finally {
    haltAll
    cd /
    file delete -force $scratch
}
