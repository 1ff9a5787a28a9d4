#include "sim/cli/options/closed_forms.h"

#include "sim/engines/loggp/closed_form.h"

gboolean closed_forms_start(ClosedForms *forms, MachineOptions *options, const Setup *setup,
                            GError **error)
{
    g_autoptr(Setup) fitted =
        setup->model ? NULL : machine_options_setup(options, ENGINE_LOGGP, error);
    if ((!setup->model && !fitted) ||
        !loggp_model_from_json((fitted ? fitted : setup)->model, &forms->model, error))
        return FALSE;
    forms->machine = loggp_closed_form_machine(&forms->model);
    return TRUE;
}
