#pragma once

#include "foothill/kernel/matmul.h"
#include "kernel_operator.h"
