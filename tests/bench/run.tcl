# Runs the benchmarks in rounds, so that whatever else the machine is doing falls on all of them alike.
#   usage: tclsh run.tcl BUILD ?PATTERN?        env: ROUNDS (5), FRAMES (60)
set here [file dirname [file normalize [info script]]]
source $here/../support/xvfb.tcl
source $here/rounds.tcl
lassign $argv build pattern
set env(vblank_mode) 0

proc troupe {scene arguments {quality low}} {
    list $::build/troupe run $::here/$scene.tcl --headless --draw --quality $quality --size 640x360 -- {*}$arguments
}

proc undrawn {command} { lsearch -all -inline -not -exact $command --draw }

# Troupe keeps freed memory for the software driver to reuse, so the peers are given the same advantage.
set tuned {env GLIBC_TUNABLES=glibc.malloc.trim_threshold=67108864:glibc.malloc.mmap_threshold=4194304}
proc osg {args} { list {*}$::tuned $::build/tests/bench/osg {*}$args }
proc godot {scene count} {
    list {*}$::tuned SCENE=$scene COUNT=$count XDG_DATA_HOME=[file normalize $::build] godot3 \
        --path $::here/godot --video-driver GLES2 --audio-driver Dummy -s cubes.gd
}
proc bare {args} { list {*}$::tuned $::build/tests/bench/bare {*}$args }

# Mesa then accepts everything and draws nothing, which leaves the engine's own cost.
proc driverless {command} { list env GALLIUM_NOOP=1 {*}$command }

set cases {}
foreach {label count} {10k 10000 100k 100000 1M 1000000} {
    dict set cases "field $label, Troupe" [troupe field $count]
    dict set cases "field $label, OSG quadtree" [osg field $count quadtree]
}
dict set cases "swarm 10k, Troupe" [troupe swarm 10000]
dict set cases "swarm 10k, OSG" [osg swarm 10000 flat]
dict set cases "swarm 10k, Godot" [godot swarm 10000]
dict set cases "swarm 10k, bare GL" [bare swarm 10000]
dict set cases "swarm 10k, Troupe with no driver" [driverless [troupe swarm 10000]]
dict set cases "swarm 10k, OSG with no driver" [driverless [osg swarm 10000 flat]]
dict set cases "start, Troupe" [list $build/troupe render $here/start.tcl --quality low --size 640x360 -o $build/start.png]
dict set cases "start, bare GL" [bare start $build/start.png]
dict set cases "canoe, Troupe" [troupe canoe 17.5]
dict set cases "forest 10k, Troupe" [troupe forest 10000]
dict set cases "forest 100k, Troupe" [troupe forest 100000]
dict set cases "tween 10k, Troupe" [troupe tween 10000]
dict set cases "tween 10k, Godot" [godot tween 10000]
dict set cases "tween 10k, Troupe before drawing" [undrawn [troupe tween 10000]]
dict set cases "tween 100k, Troupe before drawing" [undrawn [troupe tween 100000]]
set differences {}
foreach {view motion quality} {"" {} low ", orbiting" orbit low ", high quality" {} high} {
    foreach {label counts} {"none" {0 0} "one line alone" {0 1} "100 and one line" {100 1} "100 and 10k lines" {100 10000}} {
        set command [troupe controls [concat $counts $motion] $quality]
        foreach {driver command} [list "" $command ", no driver" [driverless $command]] {
            dict set cases "controls, $label$view$driver" $command
            if {$label ne "none"} { lappend differences "controls, $label$view$driver" "controls, none$view$driver" }
        }
    }
}
dict set cases "surface 64, Troupe" [troupe surface 64]
dict set cases "surface 64, Troupe with a still slider" [troupe surface {64 still}]
dict set cases "surface 64, Troupe with no driver" [driverless [troupe surface 64]]
dict set cases "surface 64, Troupe before drawing" [undrawn [troupe surface 64]]
dict set cases "surface 256, Troupe before drawing" [undrawn [troupe surface 256]]
dict set cases "collide 10k, Troupe" [undrawn [troupe collide 10000]]
dict set cases "collide 100k, Troupe" [undrawn [troupe collide 100000]]
foreach quality {low high} {
    dict set cases "tanks $quality, culled" [troupe culling 1 $quality]
    dict set cases "tanks $quality, not culled" [troupe culling 0 $quality]
}
foreach {label arguments} {
    "8 small" {8 2} "128 small" {128 2} "128 that reach everywhere" {128 0}
    "8 with still shadows" {8 8 still} "8 with moving shadows" {8 8 moving}
} {
    dict set cases "lights, $label" [troupe lights $arguments high]
}
if {$pattern ne ""} { set cases [dict filter $cases key {*}[lmap word [split $pattern ,] {string cat * $word *}]] }
if {$cases eq {}} exit

set comparisons {
    "field 10k, OSG quadtree" "field 10k, Troupe"
    "field 100k, OSG quadtree" "field 100k, Troupe"
    "field 1M, OSG quadtree" "field 1M, Troupe"
    "field 1M, Troupe" "field 100k, Troupe"
    "swarm 10k, OSG" "swarm 10k, Troupe"
    "swarm 10k, Godot" "swarm 10k, Troupe"
    "swarm 10k, Troupe" "swarm 10k, bare GL"
    "swarm 10k, OSG with no driver" "swarm 10k, Troupe with no driver"
    "start, Troupe" "start, bare GL"
    "swarm 10k, OSG" "canoe, Troupe"
    "forest 100k, Troupe" "forest 10k, Troupe"
    "tween 10k, Godot" "tween 10k, Troupe"
    "tween 100k, Troupe before drawing" "tween 10k, Troupe before drawing"
    "surface 64, Troupe" "surface 64, Troupe with a still slider"
    "surface 256, Troupe before drawing" "surface 64, Troupe before drawing"
    "collide 100k, Troupe" "collide 10k, Troupe"
    "lights, 128 that reach everywhere" "lights, 128 small"
    "lights, 128 small" "lights, 8 small"
    "lights, 8 with moving shadows" "lights, 8 with still shadows"
    "tanks low, not culled" "tanks low, culled"
    "tanks high, not culled" "tanks high, culled"
}

# The figures that the program prints as JSON, and its peak memory. One that prints none is timed as a whole.
proc measure {command} {
    set began [clock microseconds]
    set output [exec time -f {"peak_kb":%M} {*}$command 2>@1]
    set whole [list frame_ms [expr {([clock microseconds] - $began) / 1e3}] build_s 0 visible 1]
    dict merge $whole {*}[lmap {all name value} [regexp -all -inline {"(\w+)":([\d.]+)} $output] {list $name $value}]
}

startXvfb
try {
    for {set round 1} {$round <= $rounds} {incr round} {
        puts stderr "round $round of $rounds"
        dict for {case command} $cases { lappend runs($case) [measure $command] }
    }
} finally {
    stopXvfb
}

puts "| Case | Frame, ms | Build, s | Peak, MB | Visible |\n|---|--:|--:|--:|--:|"
foreach case [dict keys $cases] {
    puts [format "| %s | %.2f | %.2f | %d | %d |" $case [median [figures $case frame_ms]] \
        [median [figures $case build_s]] [expr {[median [figures $case peak_kb]] / 1024}] \
        [median [figures $case visible]]]
}
printRatios "Frame time" frame_ms $comparisons
printDifferences "Processor time, in ms," frame_ms $differences
