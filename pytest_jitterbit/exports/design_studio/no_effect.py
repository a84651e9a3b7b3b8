"""The stored settings that change nothing offline, each with the reason.

Every other setting that we know is read: it is simulated, or it stops the run.
"""

import re
from fnmatch import translate
from functools import cache

# By entity types, then by reason. Types and keys are patterns, and keys are in lower case.
_SETTINGS = {
    "*": {
        "It repeats the entity's own id.": (
            "document_id endpoint_id function_id message_id operation_id salesforce*_id script_id source_id "
            "target_id transformation_id webservice_id"
        ),
        "Only the designer uses it.": "description migratedfrom.* salesforce_wizard_*",
    },
    "Source Target": {
        "No connection is made, so nothing logs in.": "login password use_basic_http_authentication",
        "It only shapes the connection, and the other side ends up with the same data.": (
            "allow_weak_ciphers enable_chunked_transfer_encoding enable_content_encoding encrypt_choice "
            "ftp.nlst http_accept_encoding_gzip http_ssl_version passive_mode port proxy_tunnel secured "
            "send_expect_100_continue"
        ),
        "It applies only to an HTTP request, and is then read.": "target_target_id",
        "A simulated file transfer takes no time.": "transfer_timeout",
        "It applies only with compression, which stops the run.": "archive_* filenames_in_archive",
        "It applies only when its switch is on, and is then read.": "*_folder trigger_filename",
        "A file activity reads it, and any other has it left over.": "file_name renamefileto",
        "It only labels the unit that is stored beside it.": "attachment_size_limit_unit_name",
    },
    "Source": {
        "It is a target's, left over.": (
            "append_file compress_format endoflinetype file_share_create_directories skip_empty_files "
            "writeheaders"
        ),
        "The test supplies the database's connection.": (
            "connectstring dbname driver driver_*_quote drivertype fetch_size manual_mode "
            "optional_connectstring timeout transactionisolationlevel"
        ),
        "It applies only to a transformation's tables, and is then read.": "db_*_quote",
    },
    "Target": {
        "It is a source's, left over.": (
            "filteroption.* ignore_first ignore_last uncompress_format use_trigger_file"
        ),
    },
    "Operation": {
        "It repeats what the pipeline says.": "connect_type operation_type_id",
        "It only decides which logs and debug files the platform keeps.": (
            "debug_mode_until ignore_history loglevel trace"
        ),
        "Only the designer uses it.": "timeoutuiunit",
        "It applies only with a schedule or a chunk size, and is then read.": (
            "max_number_of_threads schedule_policy *_chunk_node"
        ),
    },
    "Transformation": {
        "It repeats what the structures and the pipeline say.": (
            "*_function_id natureof* salesforce_object source_sourceid"
        ),
        "Only the designer uses it.": (
            "auto_generated_target_struct nosourcedatausedinmapping saleforce_wizard_role "
            "salesforce_partner_wizard sfdc_edgemart_structure_guid"
        ),
        "It applies only to another type of structure, or the cached tree takes its place.": (
            "*_text_doc *_xml *dtd_root includeschemaname"
        ),
        "Either parser gives the same tree.": "use_jbxmlparser",
        "Text and tables have no XSD, a JSON target is built from its own, and a mock exchanges records.": (
            "do*xmlvalidation"
        ),
        "It applies only with a batch size, which stops the run.": "sourcebatchnodepath",
    },
    "Script": {"It applies only to a condition, which stops the run.": "script_condition*"},
    "EmailMessage": {"Mail goes to the outbox.": "account account_password smtp_servers use_ssl"},
    "SalesforceConnector NetSuiteEndpoint": {
        "No connection is made, so nothing logs in.": (
            "account api_version applicationid authtype consumer* customercenterrole email host password "
            "sandbox security_token server_host signalgo ssomapped status token* user user_name verification "
            "wsdldownloadurl"
        ),
        "It concerns a busy server, and a mock answers for the server.": (
            "calltimeout maxretry retryinterval retryonconcurrentexception"
        ),
    },
    "Salesforce*": {
        "The wizard has written it into the transformations.": (
            "auto_response external_id_field related_objects sfdc.soapheader.*"
        ),
        "It tells Salesforce what to do, and a mock answers for Salesforce.": (
            "external_id insert_null_values pkchunking_enabled query_all salesforce_object serial_mode"
        ),
        "It only packs the upload, and Salesforce ends up with the same records.": "compress *_per_batch",
        "A mock receives a date as the source or the mapping spells it.": "date_fmt datetime_fmt timezone",
        "Only the designer uses it.": "all_target_fields source_header",
        "It applies only to a file that states no encoding, and is then read.": "*_encoding",
        "The target's own setting decides whether there is a header.": "target_header_mode",
    },
    "NetSuite*": {"Its transformations hold the same structures.": "*_xsd_filename *_xsd_root object_name"},
    "WebServiceCall": {
        "It describes the SOAP exchange, which a mock takes the place of.": (
            "binding maxsize_uiunit operation_* othernamespaces port service sfdc_partner_wsdl soap* "
            "targetnamespace webservice_url wsdl_*"
        ),
    },
}


def has_no_effect(entity_type: str, key: str) -> bool:
    return _keys_of(entity_type).match(key) is not None


@cache
def _keys_of(entity_type: str) -> re.Pattern[str]:
    groups = [reasons for types, reasons in _SETTINGS.items() if _any_of(types).match(entity_type)]
    return _any_of(" ".join(keys for reasons in groups for keys in reasons.values()))


def _any_of(patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(map(translate, patterns.split())))
