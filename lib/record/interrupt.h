// Runners start workers, servers and browsers, so each gets a process group that can be stopped
// as one. That takes it out of the terminal's reach, and Ctrl-C has to be passed on by hand.
#pragma once

#include "lib/base/process.h"

namespace testsift {

// For SIGINT, SIGQUIT, SIGTERM and, unless under `nohup`, SIGHUP.
void handle_interrupts(void (*handler)(int));

// From now on those signals go to the children of `run_interruptibly`. Those that
// outlast a few seconds, or a second signal, are killed.
void forward_interrupts();

// Throws Failure once such a signal has come.
void throw_if_interrupted();

Finished run_interruptibly(Command command);

}  // namespace testsift
