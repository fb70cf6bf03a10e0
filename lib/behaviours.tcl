# What FollowObject and its kin do. Each is a run that lasts as long as its motion, and is given a dict of settings.
namespace eval ::troupe::behaviour {
    variable degreesPerSecond 240
    # For each object, the time that it has been moved up to, so that a new behaviour does not cover it again.
    variable movedUntil

    # Runs the body for each coming frame in the caller's scope, with `dt` set, while the motion and the others last.
    proc EachFrame {motion others body} {
        variable movedUntil
        upvar 1 dt dt seconds seconds object object
        if {![info exists movedUntil($object)]} { set movedUntil($object) [GetTime] }
        for {} {[IsMoving $motion]} {Wait 0} {
            if {0 in [lmap other $others {ObjectExists $other}]} { StopMotion $motion; break }
            set frame [::troupe::FrameLength]
            set dt [expr {max(min($frame, $seconds, [GetTime] + $frame - $movedUntil($object)), 0)}]
            set movedUntil($object) [expr {max($movedUntil($object) + $dt, [GetTime])}]
            set seconds [expr {$seconds - $dt}]
            uplevel 1 $body
        }
        if {![ObjectExists $object] || ![IsMoving $object]} { unset -nocomplain movedUntil($object) }
    }

    # Sets a variable in the caller's scope for each default, or for the setting that replaces it.
    proc Take {settings defaults} {
        dict for {name value} [dict merge $defaults $settings] { uplevel 1 [list set $name $value] }
    }

    proc Between {object point} { lmap from [GetObjectPosition $object] to $point {expr {$to - $from}} }

    # Level and of unit length, as x and z; also for an object stood on end.
    proc Heading {object} {
        lassign [GetObjectDirections $object] forward - side
        lassign $forward x - z
        if {hypot($x, $z) < 1e-6} { lassign [list [expr {-[lindex $side 2]}] [lindex $side 0]] x z }
        list [expr {$x / hypot($x, $z)}] [expr {$z / hypot($x, $z)}]
    }

    proc Shift {object dx dz factor} {
        lassign [GetObjectPosition $object] x y z
        SetObjectPosition $object [expr {$x + $dx * $factor}] $y [expr {$z + $dz * $factor}] -world 1
    }

    # Turns a frame's worth towards a heading, and gives the cosine of what is left.
    proc Steer {object dx dz dt} {
        variable degreesPerSecond
        lassign [Heading $object] x z
        set off [expr {atan2($z * $dx - $x * $dz, $x * $dx + $z * $dz) * 45 / atan(1)}]
        set turn [expr {max(-$degreesPerSecond * $dt, min($off, $degreesPerSecond * $dt))}]
        RotateObject $object {*}[WorldUp $object] $turn
        expr {cos(($off - $turn) * atan(1) / 45)}
    }

    proc WorldUp {object} { lreverse [lmap axis [GetObjectDirections $object] {lindex $axis 1}] }

    # Heads for a point on its own level, slowing while it faces the wrong way. Gives the distance that was left.
    proc Approach {object point stopAt speed dt} {
        lassign [Between $object $point] dx - dz
        set left [expr {hypot($dx, $dz) - $stopAt}]
        set ahead [Steer $object $dx $dz $dt]
        if {$left > 0 && $ahead > 0} { Shift $object {*}[Heading $object] [expr {min($speed * $dt, $left) * $ahead}] }
        return $left
    }

    proc FollowObject {motion object settings} {
        Take $settings {speed 2 distance 2}
        EachFrame $motion $target { Approach $object [GetObjectPosition $target] $distance $speed $dt }
    }

    proc FleeObject {motion object settings} {
        Take $settings {speed 2 distance 10}
        EachFrame $motion $target {
            lassign [Between $target [GetObjectPosition $object]] dx - dz
            if {hypot($dx, $dz) < $distance && [Steer $object $dx $dz $dt] > 0} {
                Shift $object {*}[Heading $object] [expr {$speed * $dt}]
            }
        }
    }

    proc WanderObject {motion object settings} {
        Take $settings {speed 1 radius 5}
        lassign [set goal [GetObjectPosition $object]] x y z
        EachFrame $motion {} {
            if {[Approach $object $goal 0 $speed $dt] < $radius / 10} {
                set angle [expr {rand() * 8 * atan(1)}]
                set reach [expr {sqrt(rand()) * $radius}]
                set goal [list [expr {$x + $reach * sin($angle)}] $y [expr {$z + $reach * cos($angle)}]]
            }
        }
    }

    proc PatrolObject {motion object settings} {
        Take $settings {speed 2 pause 0}
        set points [lmap {x y z} [join $points] {lmap n [list $x $y $z] {scan $n %g}}]
        set resting 0
        EachFrame $motion {} {
            if {[set resting [expr {$resting - $dt}]] < -1e-9} {
                lassign [Between $object [lindex $points 0]] dx - dz
                set share [expr {$speed * $dt / max(hypot($dx, $dz), $speed * $dt, 1e-12)}]
                Steer $object $dx $dz $dt
                Shift $object $dx $dz $share
                if {$share > 1 - 1e-9} {
                    set points [list {*}[lassign $points reached] $reached]
                    set resting $pause
                }
            }
        }
    }
}
