# A display of our own. It ends with stopXvfb.
proc startXvfb {args} {
    set ::xvfb [open |[list Xvfb -displayfd 1 -screen 0 1280x720x24 -nolisten tcp -noreset {*}$args 2> /dev/null]]
    set number [gets $::xvfb]
    if {$number eq ""} { error "Xvfb did not start" }
    set ::env(DISPLAY) :$number
}

proc stopXvfb {} {
    exec sh -c "kill [pid $::xvfb]"
    catch {close $::xvfb}
    unset ::xvfb ::env(DISPLAY)
}
