# Times `troupe info` on a large OBJ, with an empty cache and a full one, beside `assimp info`.
#   usage: tclsh loading.tcl BUILD ?PATTERN?        env: ROUNDS (5)
source [file join [file dirname [info script]] rounds.tcl]
lassign $argv build pattern
if {![string match *$pattern* loading]} exit
set scratch [exec mktemp -d]
set env(XDG_CACHE_HOME) $scratch/cache

# Rolling ground with normals and texture coordinates, as an exporter writes it.
proc writeGround {path triangles} {
    set cells [expr {int(ceil(sqrt($triangles / 2)))}]
    set side [expr {$cells + 1}]
    set file [open $path w]
    for {set i 0} {$i < $side * $side} {incr i} {
        set u [expr {$i % $side / double($cells)}]
        set v [expr {$i / $side / double($cells)}]
        puts $file [format "v %.6f %.6f %.6f\nvt %.6f %.6f\nvn %.4f 0.9 %.4f" $u [expr {sin(9 * $u) * sin(9 * $v) / 20}] $v \
            $u $v [expr {-0.4 * cos(9 * $u) * sin(9 * $v)}] [expr {-0.4 * sin(9 * $u) * cos(9 * $v)}]]
    }
    for {set i 0} {$i < $cells * $cells} {incr i} {
        set a [expr {$i + $i / $cells + 1}]
        lassign [list [expr {$a + 1}] [expr {$a + $side}] [expr {$a + $side + 1}]] b c d
        puts $file "f $a/$a/$a $c/$c/$c $d/$d/$d\nf $a/$a/$a $d/$d/$d $b/$b/$b"
    }
    close $file
}

# The peak is that of the largest process, which when cold is the importer.
proc measure {case args} {
    set began [clock microseconds]
    set peak [lindex [split [exec time -f %M {*}$args 2>@1] \n] end]
    lappend ::runs($case) [list seconds [expr {([clock microseconds] - $began) / 1e6}] peak_kb $peak]
    dict set ::cases $case {}
}

try {
    writeGround $scratch/1M.obj 1000000
    writeGround $scratch/10M.obj 10000000
    # A file that was only just written is hashed at every load, in case it changes within one tick of the clock.
    after 3000
    for {set round 1} {$round <= $rounds} {incr round} {
        puts stderr "round $round of $rounds"
        file delete -force $scratch/cache
        measure "1M, assimp info" assimp info $scratch/1M.obj
        foreach size {1M 10M} {
            foreach state {cold warm} { measure "$size, Troupe $state" $build/troupe info $scratch/$size.obj }
        }
    }
} finally {
    file delete -force $scratch
}

puts "\n| Triangles, program | Time, s | Peak, MB |\n|---|--:|--:|"
foreach case [dict keys $cases] {
    puts [format "| %s | %.2f | %d |" $case [median [figures $case seconds]] [expr {[median [figures $case peak_kb]] / 1024}]]
}
printRatios Time seconds {
    "1M, Troupe cold" "1M, assimp info"  "1M, Troupe cold" "1M, Troupe warm"
    "10M, Troupe cold" "1M, Troupe cold"  "10M, Troupe warm" "1M, Troupe warm"
}
printRatios "Peak memory" peak_kb {"10M, Troupe cold" "1M, Troupe cold"}
