#pragma once

#include "lib/matmul/matmul_tiling.h"
