#pragma once

#include "foothill/host_log.h"

#define ASCEND_LOGD(...) FOOTHILL_LOG(FOOTHILL_LOG_DEBUG, "torch_npu", __VA_ARGS__)
#define ASCEND_LOGI(...) FOOTHILL_LOG(FOOTHILL_LOG_INFO, "torch_npu", __VA_ARGS__)
#define ASCEND_LOGW(...) FOOTHILL_LOG(FOOTHILL_LOG_WARNING, "torch_npu", __VA_ARGS__)
#define ASCEND_LOGE(...) FOOTHILL_LOG(FOOTHILL_LOG_ERROR, "torch_npu", __VA_ARGS__)
