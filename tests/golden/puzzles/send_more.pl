:- include('../../../programs/send_more.pl').
